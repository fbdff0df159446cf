package dev.drain.internal.engine;

import java.util.List;

import dev.drain.DrainSnapshot;

/**
 * One step of a drain. The {@link StepRunner} runs a list of these, and the endpoint
 * shows the same list. A step makes one call to the application at most, so a hang loses
 * no other.
 *
 * @param stage the stage that it is in
 * @param action what it does, in words
 * @param names the beans or resources that it does that to
 * @param callback does it
 */
public record Step(DrainSnapshot.Stage stage, String action, List<String> names, Runnable callback) {

}
