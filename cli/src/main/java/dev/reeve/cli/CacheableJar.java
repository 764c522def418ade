package dev.reeve.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Copies a jar's Java 5 classes, such as picocli's, into Java 6's format, which adds stack maps.
 * The JVM's ahead-of-time cache takes no class without them.
 */
public final class CacheableJar {
  private static final ClassTransform UPGRADE =
      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
          .andThen((builder, element) ->
              builder.with(
                  element instanceof ClassFileVersion
                      ? ClassFileVersion.of(ClassFile.JAVA_6_VERSION, 0)
                      : element));

  private CacheableJar() {}

  /** Takes a jar that is on the class path, and the file to write. */
  public static void main(String[] arguments) throws IOException {
    ClassFile classFile = ClassFile.of();
    try (var in = new ZipInputStream(Files.newInputStream(Path.of(arguments[0])));
        var out = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        if (entry.getName().endsWith(".class")) {
          var model = classFile.parse(in.readAllBytes());
          if (model.majorVersion() < ClassFile.JAVA_6_VERSION) {
            out.putNextEntry(new ZipEntry(entry.getName()));
            out.write(classFile.transformClass(model, UPGRADE));
          }
        }
      }
    }
  }
}
