<root BTCPP_format="4" main_tree_to_execute="relay-guard">
  <include path="obey-orders.xml"/>
  <include path="leash-return.xml"/>
  <include path="relay-help.xml"/>
  <include path="alert-neighbors.xml"/>
  <include path="hold-position.xml"/>
  <BehaviorTree ID="relay-guard" _description="Calls its near neighbours, who pass the call on as far as the first caller's help range.">
    <ReactiveFallback name="guard">
      <SubTree ID="obey-orders"/>
      <SubTree ID="leash-return"/>
      <ReactiveSequence name="fight">
        <Fallback name="a reason to">
          <ScriptCondition name="already in an alarm" code="in_alarm"/>
          <SubTree ID="relay-help"/>
          <SubTree ID="alert-neighbors"/>
        </Fallback>
        <EngageTarget/>
      </ReactiveSequence>
      <SubTree ID="hold-position"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
