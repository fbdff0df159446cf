<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
		"https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's business: mvn spring-javaformat:apply -->
<module name="Checker">
	<module name="NewlineAtEndOfFile"/>
	<module name="FileLength">
		<property name="max" value="400"/>
	</module>
	<module name="TreeWalker">
		<module name="AvoidStarImport"/>
		<module name="RedundantImport"/>
		<module name="UnusedImports"/>
		<module name="ImportOrder">
			<property name="groups" value="java,javax,*,org.springframework,dev.drain"/>
			<property name="separated" value="true"/>
			<property name="option" value="bottom"/>
			<property name="sortStaticImportsAlphabetically" value="true"/>
		</module>
		<module name="IllegalImport">
			<property name="illegalPkgs" value="org.mockito"/>
		</module>

		<module name="EmptyCatchBlock"/>
		<module name="EmptyStatement"/>
		<module name="EqualsHashCode"/>
		<module name="FallThrough"/>
		<module name="InnerAssignment"/>
		<module name="MissingOverride"/>
		<module name="ModifierOrder"/>
		<module name="MultipleVariableDeclarations"/>
		<module name="NeedBraces"/>
		<module name="OneTopLevelClass"/>
		<module name="RequireThis">
			<property name="checkMethods" value="false"/>
			<property name="validateOnlyOverlapping" value="false"/>
		</module>
		<module name="SimplifyBooleanExpression"/>
		<module name="SimplifyBooleanReturn"/>
		<module name="StringLiteralEquality"/>
		<module name="UnusedLocalVariable"/>

		<module name="MemberName"/>
		<module name="MethodName"/>
		<module name="ParameterName"/>
		<module name="TypeName"/>

		<module name="InvalidJavadocPosition"/>
		<module name="NonEmptyAtclauseDescription"/>
	</module>
</module>
