<root BTCPP_format="4" main_tree_to_execute="guard">
  <BehaviorTree ID="guard" _description="Chase the thief, search where any guard last saw them, or else patrol.">
    <ReactiveFallback name="guard">
      <ReactiveSequence name="chase">
        <SeesThief reach="190" spot="{last_seen}"/>
        <Script name="raise the alarm" code="alarm := true"/>
        <WalkTo spot="{last_seen}" speed="150"/>
      </ReactiveSequence>
      <Sequence name="search" _while="alarm">
        <WalkTo spot="{last_seen}" speed="110"/>
        <LookAround seconds="2"/>
        <Script name="give up" code="alarm := false"/>
      </Sequence>
      <Sequence name="patrol">
        <Stroll speed="60"/>
        <LookAround seconds="1"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
