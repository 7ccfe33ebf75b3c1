export default { user: [".hermes"], project: [] };
