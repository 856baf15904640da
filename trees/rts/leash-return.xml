<root BTCPP_format="4" main_tree_to_execute="leash-return">
  <BehaviorTree ID="leash-return" _description="Break off when the alarm is over, and go home, deaf and blind until there. Fails while the fight goes on.">
    <Sequence name="break off">
      <ScriptCondition name="in an alarm" code="in_alarm"/>
      <IfThenElse name="is it over?">
        <ScriptCondition name="the target lives" code="target_alive"/>
        <Fallback name="give up?">
          <Sequence name="leash">
            <ScriptCondition name="the leash has run out" code="(caller_leads ? caller_walked : target_from_post) &gt; alarm_leash"/>
            <GiveUp cause="leash"/>
          </Sequence>
          <Sequence name="patience">
            <ScriptCondition name="nothing happens" code="patience_left &lt; 0 || called_off"/>
            <GiveUp cause="patience"/>
          </Sequence>
        </Fallback>
        <Sequence name="won">
          <LeaveAlarm/>
          <ScriptCondition name="nobody else to fight" code="enemy_from_post &gt; leash"/>
        </Sequence>
      </IfThenElse>
      <GoHome/>
    </Sequence>
  </BehaviorTree>
</root>
