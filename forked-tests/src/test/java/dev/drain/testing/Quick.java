package dev.drain.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

import org.junit.jupiter.api.Tag;

/**
 * Marks the test that stands for one of the manual's promises in a plain
 * {@code mvn verify}. The {@code ci} and {@code full} profiles run the others too.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("quick")

public @interface Quick {

}
