<root BTCPP_format="4" main_tree_to_execute="ace-opening">
  <BehaviorTree ID="ace-opening" _description="Get out from between two enemies who take the corners. Fails if they do not, and once the opening is over.">
    <Sequence name="slip out of a crossfire">
      <ScriptCondition name="early, in a crowd" code="tick &lt; 240 &amp;&amp; enemies_alive > friends_alive + 3"/>
      <Fallback name="decide once">
        <ScriptCondition name="already on its way" code="slipping == 1"/>
        <CornersFilling name="a crossfire is forming" _failureIf="tick > 80" speed="0.7" within="600" _onSuccess="slipping := 1"/>
      </Fallback>
      <QuietWall name="the middle of a long wall" post="{goal}" room="{room}" gap="120" toil="5"/>
      <ScriptCondition name="it is free" code="room > 100"/>
      <Script name="hurry" code="haste := 1.1"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="ace-opening">
      <output_port name="goal">Where to go.</output_port>
      <output_port name="haste">What each tick of the way costs.</output_port>
      <inout_port name="slipping" default="0">1 once it has decided to go.</inout_port>
    </SubTree>
  </TreeNodesModel>
</root>
