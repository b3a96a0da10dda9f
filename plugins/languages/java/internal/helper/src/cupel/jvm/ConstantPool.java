package cupel.jvm;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the start of a class file. */
final class ConstantPool {
    private static final int TEXT = 1;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int INTERFACE_METHOD = 11;
    /** The bytes of an entry after its tag, by that tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int HEADER = 8;

    private ConstantPool() {
    }

    /** Returns the names of the classes whose methods or fields a class uses. */
    static Stream<String> owners(byte[] classFile) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile, HEADER, classFile.length))) {
            String[] texts = new String[in.readUnsignedShort()];
            int[] names = new int[texts.length];
            List<Integer> owners = new ArrayList<>();
            for (int index = 1; index < texts.length; index++) {
                int tag = in.readUnsignedByte();
                if (tag == TEXT) {
                    texts[index] = in.readUTF();
                } else if (tag == CLASS) {
                    names[index] = in.readUnsignedShort();
                } else if (FIELD <= tag && tag <= INTERFACE_METHOD) {
                    owners.add(in.readInt() >>> Short.SIZE);
                } else if (in.skipBytes(SIZES[tag]) == Long.BYTES) {
                    // A long or a double takes two places.
                    index++;
                }
            }
            return owners.stream().map(owner -> texts[names[owner]].replace('/', '.')).filter(name -> !name.startsWith("["));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
