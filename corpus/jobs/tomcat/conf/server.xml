<Server port="-1">
  <Service name="Catalina">
    <Connector address="127.0.0.1" port="0"/>
    <Engine name="Catalina" defaultHost="localhost">
      <Host name="localhost" appBase="none">
        <Context path="/shop" docBase="${catalina.base}/../shop"/>
      </Host>
    </Engine>
  </Service>
</Server>
