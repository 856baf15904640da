<root BTCPP_format="4" main_tree_to_execute="ace-opening">
  <BehaviorTree ID="ace-opening" _description="Get out from between two enemies who take the corners. Fails if they do not, and once the opening is over.">
    <Sequence name="slip out of a crossfire">
      <Script name="not yet" _skipIf="tick > 0" code="slipping := false"/>
      <ScriptCondition name="early, in a crowd" code="tick &lt; 240 &amp;&amp; enemies_alive > friends_alive + 3"/>
      <CornersFilling name="one is forming" _successIf="slipping" _failureIf="!slipping &amp;&amp; tick > 80" speed="0.7" within="600" _onSuccess="slipping := true"/>
      <QuietWall name="the middle of a long wall" post="{goal}" room="{room}" gap="120" toil="5"/>
      <ScriptCondition name="it is free" code="room > 100"/>
      <Script name="hurry" code="haste := 1.1"/>
    </Sequence>
  </BehaviorTree>
</root>
