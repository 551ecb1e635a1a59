import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * A Java agent that turns "every interface" into 127.0.0.1. Livy runs any code it is sent, and no
 * setting keeps its RPC ports off the network.
 */
public final class LoopbackOnly {
  public static void premain(String arguments) throws ReflectiveOperationException {
    // Java keeps a single wildcard address, and binds to it whenever a caller names only a port.
    Field holder = InetAddress.class.getDeclaredField("holder");
    holder.setAccessible(true);
    Object wildcard = holder.get(new InetSocketAddress(0).getAddress());
    Field address = wildcard.getClass().getDeclaredField("address");
    address.setAccessible(true);
    address.setInt(wildcard, 0x7F000001);
    if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
      throw new IllegalStateException("This Java cannot be kept to loopback. Use Java 17.");
    }
  }
}
