package cupel.maven;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a plugin's objects by name, since their classes are not Maven's own and differ from version to version. */
final class Mojos {
    private Mojos() {
    }

    /** Calls the first method without parameters that there is. It returns null without any. */
    static Object call(Object target, String... names) {
        for (String name : names) {
            for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals(name) && method.getParameterCount() == 0) {
                        return invoke(method, target);
                    }
                }
            }
        }
        return null;
    }

    static Object invoke(Method method, Object target, Object... arguments) {
        try {
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(e.getCause().getMessage(), e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns null where this version has no such field. */
    static Field field(Object target, String name) {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }

    static Object get(Object target, String name) {
        try {
            Field field = field(target, name);
            return field == null ? null : field.get(target);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static void set(Object target, String name, Object value) {
        try {
            field(target, name).set(target, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static String text(Object target, String name) {
        Object value = get(target, name);
        return value == null ? "" : value.toString().trim();
    }

    /** Takes an array, a collection or null. */
    static List<String> texts(Object some) {
        List<String> all = new ArrayList<>();
        if (some != null) {
            (some instanceof Object[] ? Arrays.asList((Object[]) some) : (Iterable<?>) some).forEach(one -> all.add(String.valueOf(one)));
        }
        return all;
    }
}
