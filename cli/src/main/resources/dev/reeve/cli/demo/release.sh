echo "release" >>RELEASES
echo "Published."
