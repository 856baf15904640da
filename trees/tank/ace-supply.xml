<root BTCPP_format="4" main_tree_to_execute="ace-supply">
  <BehaviorTree ID="ace-supply" _description="Make a bonus the goal. Fails when none is worth the time and danger.">
    <Sequence name="fetch a bonus">
      <WorthwhileBonus name="one is worth the risk" bonus="{goal}" caution="{caution}" crew_worth="1.5" hull_worth="0.7" ammo_worth="50" denial="10" toil="0.1"/>
      <Script name="hurry" code="haste := 0.4"/>
    </Sequence>
  </BehaviorTree>
</root>
