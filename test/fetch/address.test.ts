import { expect, test } from "vitest";
import { isPrivateAddress } from "../../src/fetch/address.js";

const words = (text: string) => text.trim().split(/\s+/);

test.each(
  words(`
    127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 100.127.255.255
    0.0.0.0 0.1.2.3 224.0.0.1 255.255.255.255 240.0.0.1 192.0.0.8 198.18.0.1
    :: ::1 [::1] fe80::1 fe80::1%eth0 fc00::1 fd12:3456::1 fec0::1 ff02::1 2001::1
    ::ffff:127.0.0.1 ::ffff:a00:1 ::127.0.0.1 ::7f00:1 ::ffff:0:a00:1 64:ff9b::10.0.0.1 64:ff9b:1::808:808 2002:c0a8:101::1
    not-an-address`),
)("%s is private", (address) => {
  expect(isPrivateAddress(address)).toBe(true);
});

test.each(
  words(`
    8.8.8.8 172.15.255.255 172.32.0.1 100.63.255.255 100.128.0.1 169.255.0.1 223.255.255.255 192.175.48.1
    2606:4700::1111 [2a00:1450::1] ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1`),
)("%s is public", (address) => {
  expect(isPrivateAddress(address)).toBe(false);
});
