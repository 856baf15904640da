<root BTCPP_format="4" main_tree_to_execute="raider">
  <include path="obey-orders.xml"/>
  <include path="hold-position.xml"/>
  <BehaviorTree ID="raider" _description="Advances on the nearest enemy and fights, unless it has orders.">
    <ReactiveFallback name="raid">
      <SubTree ID="obey-orders"/>
      <ReactiveSequence name="hold as told">
        <ScriptCondition name="told to hold" code="holding"/>
        <ForceSuccess>
          <AttackNearest/>
        </ForceSuccess>
        <SubTree ID="hold-position"/>
      </ReactiveSequence>
      <EngageNearest/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
