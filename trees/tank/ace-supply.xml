<root BTCPP_format="4" main_tree_to_execute="ace-supply">
  <BehaviorTree ID="ace-supply" _description="Make a bonus the goal. Fails when none is worth the time and danger.">
    <Sequence name="fetch a bonus">
      <Script name="a fixed gun hates detours" code="toil := turret_arc == 180 ? 0.1 : 0.4"/>
      <WorthwhileBonus name="one is worth the risk" bonus="{goal}" caution="{caution}" greed="1.5" spite="0.5" stock="10" toil="{toil}"/>
      <Script name="hurry" code="haste := 0.5"/>
    </Sequence>
  </BehaviorTree>
</root>
