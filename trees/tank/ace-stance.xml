<root BTCPP_format="4" main_tree_to_execute="ace-stance">
  <BehaviorTree ID="ace-stance" _description="Say what a point of harm taken costs, where a point of harm done is worth 1.">
    <Fallback name="how careful to be">
      <Script name="badly hurt" _failureIf="crew > 40 &amp;&amp; hull > 60" code="caution := 2.0"/>
      <Script name="in a crowd" _failureIf="enemies_alive &lt;= friends_alive + 2" code="caution := 1.2"/>
      <Script name="an even fight" code="caution := 1.0"/>
    </Fallback>
  </BehaviorTree>
</root>
