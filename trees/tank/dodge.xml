<root BTCPP_format="4" main_tree_to_execute="dodge">
  <BehaviorTree ID="dodge" _description="Drive out of a shell's way. Fails when there is no need, or no way.">
    <Sequence name="dodge">
      <ShellIncoming name="a shell will hit" shell="{shell}" margin="{margin}"/>
      <ReactiveSequence name="until it is past">
        <ShellApproaching name="still coming" shell="{shell}"/>
        <WayOut name="ahead or astern is missed" shell="{shell}" power="{way}"/>
        <Drive name="drive that way" left="{way}" right="{way}"/>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="dodge">
      <input_port name="margin" default="6">A miss by fewer pixels than this is dodged too.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
