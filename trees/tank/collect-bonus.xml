<root BTCPP_format="4" main_tree_to_execute="collect-bonus">
  <include path="dodge.xml"/>
  <include path="ricochet-angle.xml"/>
  <BehaviorTree ID="collect-bonus" _description="Fetch the bonuses that are worth the trip, and else close in. Never ends.">
    <ReactiveFallback name="roam">
      <SubTree ID="dodge"/>
      <SubTree ID="ricochet-angle"/>
      <ReactiveSequence name="fetch a bonus">
        <BestBonus name="one is worth the trip" bonus="{bonus}" reach="{reach}" least_need="0.15" ammo_need="0.5"/>
        <DriveTo name="drive over it" goal="{bonus}" gear="either" within="0"/>
      </ReactiveSequence>
      <ReactiveSequence name="finish off the rest">
        <NearestEnemy name="nearest enemy" enemy="{enemy}"/>
        <Fallback name="how near to go">
          <NearestOpenEnemy name="a shot is open" _onSuccess="near := standoff"/>
          <Script name="else go round the cover" code="near := 0"/>
        </Fallback>
        <DriveTo name="close in" goal="{enemy}" gear="forward" within="{near}"/>
        <TurnTo name="show it the front plate" goal="{enemy}"/>
        <Wait name="stand and fight"/>
      </ReactiveSequence>
      <Wait name="nothing to do"/>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="collect-bonus">
      <input_port name="reach" default="2500">Pixels to go for the greatest need. A smaller need goes less far.</input_port>
      <input_port name="standoff" default="350">How near to go to an enemy, in pixels.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
