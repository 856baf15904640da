<root BTCPP_format="4" main_tree_to_execute="alert-neighbors">
  <BehaviorTree ID="alert-neighbors" _description="On noticing an enemy, raise an alarm and call the friends near by.">
    <Sequence name="alert">
      <NoticesEnemy/>
      <RaiseAlarm/>
      <CallForHelp/>
    </Sequence>
  </BehaviorTree>
</root>
