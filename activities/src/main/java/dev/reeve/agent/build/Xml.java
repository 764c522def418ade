package dev.reeve.agent.build;

import static java.util.stream.Collectors.joining;

import com.google.common.xml.XmlEscapers;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** An element of one of Maven's files, without attributes or namespace. */
record Xml(String name, String text, List<Xml> children) {
  private static final int DEEPEST = 64;

  static Xml leaf(String name, String text) {
    return new Xml(name, text, List.of());
  }

  static Xml of(String name, Stream<Xml> children) {
    return new Xml(name, "", children.toList());
  }

  /** Nothing if it is malformed or too deep. No entity is expanded, and no other file is read. */
  static Optional<Xml> parse(String text) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
    factory.setProperty("jdk.xml.maxElementDepth", DEEPEST);
    try {
      XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(text.strip()));
      while (!reader.isStartElement()) {
        reader.next();
      }
      return Optional.of(element(reader));
    } catch (XMLStreamException _) {
      return Optional.empty();
    }
  }

  private static Xml element(XMLStreamReader reader) throws XMLStreamException {
    String name = reader.getLocalName();
    var text = new StringBuilder();
    List<Xml> children = new ArrayList<>();
    while (reader.next() != XMLStreamConstants.END_ELEMENT) {
      if (reader.isStartElement()) {
        children.add(element(reader));
      } else if (reader.isCharacters()) {
        text.append(reader.getText());
      }
    }
    return new Xml(name, text.toString().strip(), children);
  }

  /** The descendants at this path. */
  Stream<Xml> all(String... path) {
    Stream<Xml> found = Stream.of(this);
    for (String step : path) {
      found = found.flatMap(it -> it.children.stream()).filter(it -> it.name.equals(step));
    }
    return found;
  }

  /** The text at this path, or an empty one. */
  String at(String... path) {
    return all(path).map(Xml::text).findFirst().orElse("");
  }

  /** The children with these names. */
  Stream<Xml> only(String... names) {
    return children.stream().filter(child -> List.of(names).contains(child.name));
  }

  String print() {
    String content =
        children.isEmpty()
            ? XmlEscapers.xmlContentEscaper().escape(text)
            : children.stream().map(Xml::print).collect(joining("", "\n", ""));
    return "<" + name + ">" + content + "</" + name + ">\n";
  }
}
