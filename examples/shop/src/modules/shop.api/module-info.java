/** What the shop and its plug-ins share. */
module shop.api {
    exports shop.api;
}
