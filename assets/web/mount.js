// Follows every component's script. While a script loads, Streamlit's calls to it can arrive out of order.
export default function (call) {
  if (call.data.revision < call.parentElement.revision) return;
  call.parentElement.revision = call.data.revision;
  return render(call);
}
