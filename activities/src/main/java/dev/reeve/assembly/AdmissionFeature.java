package dev.reeve.assembly;

import dev.reeve.base.config.AdmissionSettings;
import dev.reeve.control.admission.Admissions;
import dev.reeve.control.admission.HttpAdmitter;
import dev.reeve.record.session.Reservations;
import org.slf4j.LoggerFactory;

/** Admission, with the configured policy if there is one. */
final class AdmissionFeature {
  private AdmissionFeature() {}

  static Admissions admissions(Foundation foundation) {
    Resources resources = foundation.resources();
    AdmissionSettings settings = resources.config().admission();
    var admissions =
        new Admissions(
            new Reservations(foundation.connections().database()),
            foundation.records().outbox(),
            settings);
    AdmissionSettings.Service service = settings.service();
    if (service != null) {
      admissions.add(
          new HttpAdmitter(
              service, settings.timeout(), resources.http(), resources.site().environment()),
          service.callbackUrl() == null ? null : "callback to the admission policy");
      for (String role : service.roles()) {
        if (!resources.brain().roleNames().contains(role)) {
          LoggerFactory.getLogger(AdmissionFeature.class)
              .warn("admission.roles names {}, but the brain has no such role yet", role);
        }
      }
    }
    return admissions;
  }
}
