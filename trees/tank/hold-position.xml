<root BTCPP_format="4" main_tree_to_execute="hold-position">
  <include path="dodge.xml"/>
  <include path="ricochet-angle.xml"/>
  <BehaviorTree ID="hold-position" _description="Stay on this spot, dodging or angling. Succeeds when few enemies are left.">
    <Sequence name="hold">
      <Here name="mark the post" spot="{post}"/>
      <ReactiveFallback name="sit it out">
        <SubTree ID="dodge"/>
        <SubTree ID="ricochet-angle"/>
        <ScriptCondition name="few enemies left" code="enemies_alive &lt;= few || tick >= deadline"/>
        <ReactiveSequence name="keep the post">
          <DriveTo name="back to it" goal="{post}" gear="either" within="35"/>
          <ReactiveSequence name="bring a fixed gun to bear" _successIf="turret_arc == 180">
            <NearestEnemy name="nearest enemy" enemy="{enemy}"/>
            <TurnTo name="face it" goal="{enemy}"/>
          </ReactiveSequence>
          <Wait name="stand still"/>
        </ReactiveSequence>
      </ReactiveFallback>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="hold-position">
      <input_port name="few" default="2">Leave when no more than this many enemies are alive.</input_port>
      <input_port name="deadline" default="5000">Leave at this tick in any case: a stand-off scores nothing.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
