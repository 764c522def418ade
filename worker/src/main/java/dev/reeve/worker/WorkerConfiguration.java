package dev.reeve.worker;

import dev.reeve.assembly.Reeve;
import dev.reeve.control.admission.Admitter;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes a process run turns. It needs a {@link Reeve} bean. */
@Configuration(proxyBeanMethods = false)
public class WorkerConfiguration {
  @Bean
  TemporalWorker temporalWorker(Reeve reeve) {
    return new TemporalWorker(reeve);
  }

  @Bean
  TelegramService telegramService(Reeve reeve) {
    return new TelegramService(reeve);
  }

  @Bean
  Sweeps sweeps(Reeve reeve) {
    return new Sweeps(reeve);
  }

  @Bean
  InitializingBean workerAdmitter(ObjectProvider<Admitter> admitter, ObjectProvider<Reeve> reeve) {
    return () ->
        admitter.ifAvailable(bean -> reeve.getObject().submissions().admissions().addBean(bean));
  }
}
