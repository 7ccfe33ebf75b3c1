<!-- The picture of a switch. The button around it has the role and the state. -->
<script lang="ts">
  const { isOn }: { isOn: boolean } = $props();
</script>

<span class={["knob fixed", { on: isOn }]}></span>

<style>
  .knob {
    display: block;
    width: 30px;
    height: 18px;
    border-radius: 9px;
    background: #8d909b;
    padding: 2px;
  }
  .knob::after {
    content: "";
    display: block;
    width: 14px;
    height: 14px;
    border-radius: 7px;
    background: #fff;
    transition: transform 0.1s;
  }
  .on {
    background: var(--accent);
  }
  .on::after {
    transform: translateX(12px);
  }
</style>
