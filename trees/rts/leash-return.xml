<root BTCPP_format="4" main_tree_to_execute="leash-return">
  <BehaviorTree ID="leash-return" _description="Break off when the alarm is over, and go home, deaf and blind until there. Fails while the fight goes on.">
    <Sequence name="break off">
      <ScriptCondition name="in an alarm" code="in_alarm"/>
      <Fallback name="is it over?">
        <Sequence name="won">
          <ScriptCondition name="the target is dead" code="!target_alive"/>
          <LeaveAlarm/>
          <ScriptCondition name="nobody else to fight" code="enemy_from_post &gt; leash"/>
        </Sequence>
        <Sequence name="too late">
          <ScriptCondition name="the others broke off" code="called_off"/>
          <GiveUpWithGroup/>
        </Sequence>
        <Sequence name="leash">
          <ScriptCondition name="the leash has run out" code="(caller_leads ? caller_walked : target_from_post) &gt; alarm_leash"/>
          <GiveUp cause="leash"/>
        </Sequence>
        <Sequence name="patience">
          <ScriptCondition name="nothing happens" code="patience_left &lt; 0"/>
          <GiveUp cause="patience"/>
        </Sequence>
      </Fallback>
      <GoHome/>
    </Sequence>
  </BehaviorTree>
</root>
