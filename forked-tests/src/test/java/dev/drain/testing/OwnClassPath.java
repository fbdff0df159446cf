package dev.drain.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

import org.junit.jupiter.api.Tag;

/**
 * Marks tests whose applications are {@link LibraryProject}s, and so do not depend on the
 * version of Spring Boot that the other tests run on.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("project")
public @interface OwnClassPath {

}
