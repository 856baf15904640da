<root BTCPP_format="4" main_tree_to_execute="hero">
  <include path="tank/dodge"/>
  <include path="tank/shoot"/>
  <BehaviorTree ID="hero" _description="Dodge, heal and keep a distance. Shoot all the while.">
    <Parallel name="move and shoot">
      <Repeat name="for ever" num_cycles="-1">
        <ReactiveFallback name="move">
          <SubTree ID="dodge"/>
          <ReactiveSequence name="heal">
            <ScriptCondition name="hurt" code="health &lt; 0.6"/>
            <BestBonus bonus="{bonus}"/>
            <DriveTo goal="{bonus}"/>
          </ReactiveSequence>
          <Sequence name="keep a distance">
            <EnemyWithin distance="300"/>
            <BackOff ticks="40"/>
          </Sequence>
          <Wait/>
        </ReactiveFallback>
      </Repeat>
      <SubTree ID="shoot"/>
    </Parallel>
  </BehaviorTree>
</root>
