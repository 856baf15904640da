<root BTCPP_format="4" main_tree_to_execute="scout">
  <include path="obey-orders.xml"/>
  <include path="hold-position.xml"/>
  <BehaviorTree ID="scout" _description="Does as it is told, and otherwise stands and shoots at what comes into range. Good bait.">
    <ReactiveFallback name="scout">
      <SubTree ID="obey-orders"/>
      <AttackNearest/>
      <ReactiveSequence name="hold as told">
        <ScriptCondition name="told to hold" code="holding"/>
        <SubTree ID="hold-position"/>
      </ReactiveSequence>
      <Stand/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
