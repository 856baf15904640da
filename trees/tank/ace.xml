<root BTCPP_format="4" main_tree_to_execute="ace">
  <include path="ace-stance.xml"/>
  <include path="ace-opening.xml"/>
  <include path="ace-supply.xml"/>
  <include path="ace-post.xml"/>
  <include path="ace-drive.xml"/>
  <include path="ace-parry.xml"/>
  <include path="ace-deny.xml"/>
  <include path="ace-shoot.xml"/>
  <BehaviorTree ID="ace" _description="Stand where its own shots hit and the enemy's miss, and weigh every move and shot.">
    <ReactiveSequence name="think, then act">
      <Throttle name="four times a second" msec="250">
        <Sequence name="take stock">
          <BestTarget name="pick a target" target="{target}" finishing="0.5"/>
          <SubTree ID="ace-stance" caution="{caution}"/>
          <Fallback name="pick a goal">
            <SubTree ID="ace-opening" goal="{goal}" haste="{haste}"/>
            <SubTree ID="ace-supply" caution="{caution}" goal="{goal}" haste="{haste}"/>
            <SubTree ID="ace-post" caution="{caution}" goal="{goal}" haste="{haste}"/>
          </Fallback>
        </Sequence>
      </Throttle>
      <Parallel name="move and shoot">
        <SubTree ID="ace-drive" goal="{goal}" haste="{haste}" caution="{caution}" target="{target}" course="{course}"/>
        <ReactiveFallback name="work the gun">
          <SubTree ID="ace-parry" course="{course}"/>
          <SubTree ID="ace-deny" course="{course}"/>
          <SubTree ID="ace-shoot" target="{target}" course="{course}"/>
        </ReactiveFallback>
      </Parallel>
    </ReactiveSequence>
  </BehaviorTree>
</root>
