<root BTCPP_format="4" main_tree_to_execute="classic">
  <include path="dodge.xml"/>
  <include path="ricochet-angle.xml"/>
  <include path="retreat-to-corner.xml"/>
  <include path="hold-position.xml"/>
  <include path="collect-bonus.xml"/>
  <include path="shoot.xml"/>
  <BehaviorTree ID="classic" _description="Take a corner, outlast the crowd, then come out to win. Shoot all the while.">
    <Parallel name="move and shoot">
      <Sequence name="three phases">
        <ReactiveFallback name="get to safety">
          <SubTree ID="dodge"/>
          <SubTree ID="ricochet-angle"/>
          <SubTree ID="retreat-to-corner"/>
        </ReactiveFallback>
        <SubTree ID="hold-position" few="2" deadline="2000"/>
        <SubTree ID="collect-bonus"/>
      </Sequence>
      <SubTree ID="shoot"/>
    </Parallel>
  </BehaviorTree>
</root>
