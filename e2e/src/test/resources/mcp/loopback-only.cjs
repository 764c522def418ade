// Preloaded into servers that would otherwise listen on every interface.
const net = require('node:net');

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
  // Given a host, listen() binds later, but these servers read their port at once.
  const bound = net._createServerHandle('127.0.0.1', Number(port), 4);
  return listen.call(this, bound, ...rest.filter((argument) => typeof argument === 'function'));
};
