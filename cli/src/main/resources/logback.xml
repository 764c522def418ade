<configuration>
  <contextListener class="ch.qos.logback.classic.jul.LevelChangePropagator"/>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <!-- WorkflowId is the session, run or plan. No message can begin a line of its own. -->
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %logger{0}%replace( %X{WorkflowId}){'^ $',''}: %replace(%msg){'[\r\n]+',' | '}%n</pattern>
    </encoder>
  </appender>
  <!-- The tokenizer looks for a GPU, which it never uses. -->
  <logger name="ai.djl" level="ERROR"/>
  <logger name="dev.reeve" level="INFO"/>
  <!-- The up command explains a failed start itself. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <logger name="org.springframework.boot.web" level="ERROR"/>
  <logger name="org.springframework.context" level="ERROR"/>
  <!-- These warn of the OpenAPI route, and of requests that already got their error. -->
  <logger name="org.springdoc" level="ERROR"/>
  <logger name="org.springframework.web.servlet" level="ERROR"/>
  <!-- These warn on a machine whose only interface is loopback. -->
  <logger name="io.netty.util.internal.MacAddressUtil" level="ERROR"/>
  <logger name="io.grpc.netty.shaded.io.netty.util.internal.MacAddressUtil" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
