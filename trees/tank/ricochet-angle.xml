<root BTCPP_format="4" main_tree_to_execute="ricochet-angle">
  <BehaviorTree ID="ricochet-angle" _description="Angle the hull so that a shell glances off. Place it below dodge.">
    <ReactiveSequence name="angle the armor">
      <ShellIncoming name="a shell will hit" shell="{shell}"/>
      <GlancingTurn name="a turn deflects it" shell="{shell}" margin="{margin}" left="{left}" right="{right}"/>
      <Drive name="turn that way" left="{left}" right="{right}"/>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="ricochet-angle">
      <input_port name="margin" default="6">Degrees past the ricochet angle to aim for.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
