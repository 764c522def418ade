package dev.reeve.sandbox;

import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Tells the public internet from everything else, after IANA's special-purpose registries. */
public final class Addresses {
  private record Range(BigInteger network, int bytes, int hostBits) {
    static Range of(String cidr) {
      int slash = cidr.indexOf('/');
      byte[] address = InetAddress.ofLiteral(cidr.substring(0, slash)).getAddress();
      int hostBits = address.length * 8 - Integer.parseInt(cidr.substring(slash + 1));
      return new Range(new BigInteger(1, address).shiftRight(hostBits), address.length, hostBits);
    }

    boolean contains(byte[] address) {
      return address.length == bytes
          && new BigInteger(1, address).shiftRight(hostBits).equals(network);
    }
  }

  private static final Range GLOBAL_UNICAST = Range.of("2000::/3");
  private static final Range NAT64 = Range.of("64:ff9b::/96");
  private static final List<Range> SPECIAL =
      Stream.of(
              "0.0.0.0/8",
              "10.0.0.0/8",
              "100.64.0.0/10",
              "127.0.0.0/8",
              "168.63.129.16/32", // Azure's host agent, which only looks public
              "169.254.0.0/16",
              "172.16.0.0/12",
              "192.0.0.0/24",
              "192.0.2.0/24",
              "192.88.99.0/24",
              "192.168.0.0/16",
              "198.18.0.0/15",
              "198.51.100.0/24",
              "203.0.113.0/24",
              "224.0.0.0/3",
              "2001::/23",
              "2001:db8::/32",
              "2002::/16",
              "3fff::/20")
          .map(Range::of)
          .toList();

  private Addresses() {}

  public static boolean isPublic(InetAddress address) {
    byte[] bytes = address.getAddress();
    if (NAT64.contains(bytes)) {
      return isOrdinary(Arrays.copyOfRange(bytes, 12, 16));
    }
    return (address instanceof Inet4Address || GLOBAL_UNICAST.contains(bytes)) && isOrdinary(bytes);
  }

  static boolean isThisMachine(InetAddress address) throws SocketException {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || NetworkInterface.getByInetAddress(address) != null;
  }

  private static boolean isOrdinary(byte[] address) {
    return SPECIAL.stream().noneMatch(range -> range.contains(address));
  }
}
