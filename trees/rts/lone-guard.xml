<root BTCPP_format="4" main_tree_to_execute="lone-guard">
  <include path="obey-orders.xml"/>
  <include path="leash-return.xml"/>
  <include path="hold-position.xml"/>
  <BehaviorTree ID="lone-guard" _description="Attacks what it notices, alone. A player can lure such guards out one by one.">
    <ReactiveFallback name="guard">
      <SubTree ID="obey-orders"/>
      <SubTree ID="leash-return"/>
      <ReactiveSequence name="fight">
        <Fallback name="a reason to">
          <ScriptCondition name="already in an alarm" code="in_alarm"/>
          <Sequence name="go alone">
            <NoticesEnemy/>
            <RaiseAlarm/>
          </Sequence>
        </Fallback>
        <EngageTarget/>
      </ReactiveSequence>
      <SubTree ID="hold-position"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
