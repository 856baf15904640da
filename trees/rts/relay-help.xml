<root BTCPP_format="4" main_tree_to_execute="relay-help">
  <BehaviorTree ID="relay-help" _description="Answer a call within the first caller's help range, and pass it on. Else stay, and stay silent.">
    <Sequence name="relay">
      <ScriptCondition name="hears a call" code="hears_call"/>
      <Fallback name="go or stay">
        <ScriptCondition name="within help range" code="call_distance &lt;= call_range"/>
        <RefuseCall reason="outside the first caller's help range"/>
      </Fallback>
      <AnswerCall/>
      <CallForHelp name="pass it on"/>
    </Sequence>
  </BehaviorTree>
</root>
