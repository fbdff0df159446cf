package dev.drain.internal.adapter;

/**
 * A class of a library, which may be absent.
 */
public final class NamedClass extends Declaration<NamedClass> {

	/**
	 * Declare a class.
	 * @param classNames each name that it has had
	 */
	public NamedClass(String... classNames) {
		super(classNames);
	}

	@Override
	public boolean exists() {
		return owner() != null;
	}

	public boolean isInstance(Object object) {
		Class<?> type = owner();
		return type != null && type.isInstance(object);
	}

	@Override
	public String toString() {
		return "class " + className();
	}

}
