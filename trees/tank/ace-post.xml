<root BTCPP_format="4" main_tree_to_execute="ace-post">
  <BehaviorTree ID="ace-post" _description="Make the best place on the map of danger the goal.">
    <Sequence name="take a post">
      <BestPost name="good shots, little danger" post="{goal}" caution="{caution}" walls="5" toil="0.03"/>
      <Script name="no hurry" code="haste := 0.1"/>
    </Sequence>
  </BehaviorTree>
</root>
