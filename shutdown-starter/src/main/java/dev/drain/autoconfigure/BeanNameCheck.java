package dev.drain.autoconfigure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;

import dev.drain.internal.context.StopMethod;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.support.Stacks;

/**
 * Refuses bean names in the settings that a drain could do nothing with.
 */
final class BeanNameCheck {

	private final ConfigurableListableBeanFactory beanFactory;

	BeanNameCheck(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	/**
	 * Return the names that stand for nothing here. They are no error, so that many
	 * services can share one list.
	 */
	List<String> absentOf(List<String> names, List<Member> members) {
		List<String> absent = new ArrayList<>(names);
		// What the plan line calls a member will do as well
		members.forEach((member) -> absent.remove(member.name()));
		absent.removeIf(this.beanFactory::containsBean);
		return absent;
	}

	void checkGroups(Settings settings, Supplier<List<String>> disposables) {
		Map<String, String> placed = new HashMap<>();
		settings.beans().forEach((group, names) -> {
			String property = "drain.groups." + group.name().toLowerCase(Locale.ROOT) + ".beans";
			for (String name : names) {
				requireBean(property, name);
				requireStoppable(property, name, disposables);
				String other = placed.put(name, property);
				if (other != null) {
					throw new InvalidDrainPropertyException(property, "names '" + name + "', and so does " + other,
							"Keep the bean in one group.");
				}
			}
		});
	}

	private void requireBean(String property, String name) {
		// The bean may be a child's, which has the same settings
		if (!this.beanFactory.containsBean(name) && !isStartingAsAParent()) {
			String similar = Arrays.stream(this.beanFactory.getBeanDefinitionNames())
				.filter((candidate) -> candidate.equalsIgnoreCase(name.replace("-", "")))
				.map((candidate) -> " Did you mean '" + candidate + "'?")
				.findFirst()
				.orElse("");
			throw new InvalidDrainPropertyException(property, "names '" + name + "', but there is no such bean",
					"Correct the name in " + property + ", or remove it." + similar);
		}
	}

	static boolean isStartingAsAParent() {
		return Stacks.isInside(Thread.currentThread(), SpringApplicationBuilder.class.getName() + ".configureAsChild");
	}

	private void requireStoppable(String property, String name, Supplier<List<String>> disposables) {
		if (!this.beanFactory.containsLocalBean(name)) {
			// A child context inherits the settings of the parent that stops this bean
			return;
		}
		// The declared type of a lazy bean may hide that it can be closed
		Object bean = this.beanFactory.isSingleton(name) ? this.beanFactory.getBean(name) : null;
		if (bean == null || (StopMethod.of(bean) == null && !disposables.get().contains(name))) {
			throw new InvalidDrainPropertyException(property,
					"names '" + name + "', which is not a singleton with a stop or destroy method",
					"Remove it from " + property + ". A Drainable chooses its group with group().");
		}
	}

}
