package dev.reeve.resource.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import java.net.URLEncoder;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class OAuthParsersPropertiesTest {
  @Property(seed = "1", tries = 300)
  void aChallengeIsFoundWhateverIsQuotedBesideIt(
      @ForAll @Chars({'"', '\\', ',', '=', ' ', 'a'}) String noise) {
    String quoted = (noise + " Bearer scope=\"no\"").replaceAll("[\"\\\\]", "\\\\$0");
    String header =
        "Basic realm=\"%1$s\", scope=no, bearer realm=\"%1$s\", error=insufficient_scope, SCOPE=\"a:b c\""
                .formatted(quoted)
            + ", resource_metadata=\"https://x.test/m?a=b,c\", DPoP scope=no";

    assertThat(Challenge.of(403, header))
        .contains(new Challenge(true, List.of("a:b", "c"), "https://x.test/m?a=b,c"));
  }

  @Property(seed = "2", tries = 300)
  void any401IsAChallengeAndAPlain403IsNone(@ForAll String header) {
    assertThat(Challenge.of(401, header)).isPresent();
    assertThat(Challenge.of(403, header)).isEmpty();
  }

  @Property(seed = "3", tries = 300)
  void aPastedAddressIsReadWhateverSurroundsIt(
      @ForAll @CharRange(from = '!', to = '~') @StringLength(min = 1, max = 40) String code,
      @ForAll @AlphaChars @Chars({' ', '?', '\n'}) @StringLength(max = 20) String words) {
    String address =
        "http://127.0.0.1/oauth/callback?code=%s&state=s.t"
            .formatted(URLEncoder.encode(code, UTF_8));
    for (String pasted :
        List.of(
            address + "#_=_", words + " <" + address + ">", "\"" + address + "\"\r\n" + words)) {
      assertThat(Callback.parse(pasted)).isEqualTo(new Callback("s.t", code, null, null));
    }
  }

  @Property(seed = "4", tries = 300)
  void anAddressWithTwoStatesIsRefused(@ForAll @Chars({'%', '&', '=', 'a', '2'}) String rest) {
    assertThatThrownBy(() -> Callback.parse("?state=a&code=b&state=c&" + rest))
        .isInstanceOf(Failure.class);
  }
}
