<root BTCPP_format="4" main_tree_to_execute="alert-guard">
  <include path="obey-orders.xml"/>
  <include path="leash-return.xml"/>
  <include path="alert-neighbors.xml"/>
  <include path="hold-position.xml"/>
  <BehaviorTree ID="alert-guard" _description="Alerts every friend within its help radius. They all come, and none passes the call on.">
    <ReactiveFallback name="guard">
      <SubTree ID="obey-orders"/>
      <SubTree ID="leash-return"/>
      <ReactiveSequence name="fight">
        <Fallback name="a reason to">
          <ScriptCondition name="already in an alarm" code="in_alarm"/>
          <Sequence name="answer">
            <ScriptCondition name="hears a call" code="hears_call"/>
            <AnswerCall/>
          </Sequence>
          <SubTree ID="alert-neighbors"/>
        </Fallback>
        <EngageTarget/>
      </ReactiveSequence>
      <SubTree ID="hold-position"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
