<root BTCPP_format="4" main_tree_to_execute="ace-post">
  <BehaviorTree ID="ace-post" _description="Make the best place on the map of danger the goal.">
    <Sequence name="take a post">
      <BestPost name="good shots, little danger" held="{goal}" post="{goal}" gain="{gain}" caution="{caution}" walls="5" toil="0.05" loyalty="4"/>
      <Script name="hurry out of a bad place" code="haste := 0.1 + gain * 0.02"/>
    </Sequence>
  </BehaviorTree>
</root>
