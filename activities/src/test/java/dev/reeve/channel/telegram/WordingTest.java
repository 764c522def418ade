package dev.reeve.channel.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WordingTest {
  @Test
  void aRichMessageIsReadAsText() {
    String message =
        """
        {'rich_message':{'blocks':[
          {'type':'heading','size':1,'text':'Plan'},
          {'type':'paragraph','text':['Read ',{'type':'url','url':'https://a.invalid','text':{'type':'bold','text':'this'}}]},
          {'type':'list','items':[{'label':'1.','blocks':[{'type':'paragraph','text':'Fix'}]}]},
          {'type':'table','cells':[[{'text':'a'},{},{'text':'b'}]]},
          {'type':'photo','photo':[],'caption':{'text':'The bug'}}]}}\
        """;

    assertThat(words(message))
        .isEqualTo(
            "Plan\nRead this (https://a.invalid)\n1. Fix\na |  | b\n[photo, left out]\nThe bug");
  }

  @Test
  void theAddressBehindALinkIsKept() {
    String message =
        """
        {'text':'Fix this','entities':[{'type':'bold','offset':0,'length':3},
          {'type':'text_link','offset':4,'length':4,'url':'https://a.invalid/7'}]}\
        """;

    assertThat(words(message)).isEqualTo("Fix this\nhttps://a.invalid/7");
  }

  private static String words(String message) {
    return Wording.of(Wording.parse(("{'message':" + message + "}").replace('\'', '"')).message());
  }
}
