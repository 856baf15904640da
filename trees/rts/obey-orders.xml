<root BTCPP_format="4" main_tree_to_execute="obey-orders">
  <BehaviorTree ID="obey-orders" _description="Carry out an order to move or to attack. Fails without one.">
    <ReactiveSequence name="obey">
      <ScriptCondition name="under orders" code="has_order"/>
      <FollowOrder/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
