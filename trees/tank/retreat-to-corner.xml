<root BTCPP_format="4" main_tree_to_execute="retreat-to-corner">
  <BehaviorTree ID="retreat-to-corner" _description="Back into the nearest corner, with the front plate to the field.">
    <Sequence name="retreat">
      <NearestCorner name="pick the corner" corner="{corner}"/>
      <ForceSuccess name="or as near as it gets">
        <Timeout name="give up after 10 s" msec="10000">
          <DriveTo name="reverse into it" goal="{corner}" gear="reverse" within="{within}"/>
        </Timeout>
      </ForceSuccess>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="retreat-to-corner">
      <input_port name="within" default="30">How many pixels from the corner's place count as there.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
