<root BTCPP_format="4">
  <BehaviorTree ID="runner">
    <Drive left="1" right="1"/>
  </BehaviorTree>
</root>
