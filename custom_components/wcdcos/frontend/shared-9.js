import{c as i,d as _,e as $}from"./shared-10.js";import{j as f,k as u,l as h}from"./shared-11.js";import{b as c}from"./shared-12.js";import{g as p,j as l}from"./shared-14.js";import{$a as d,Na as m,ua as e,ya as r}from"./shared-15.js";function J(n,t,y=r){let{hass:a}=n,s=t.may_change?_(t.state):void 0,[o]=t.waiting_for,g=[t.job_id,t.label&&t.function,t.key,t.attempts>1&&`${t.attempts} attempts`],v=t.started_at&&t.finished_at&&p(a,Date.parse(t.finished_at)-Date.parse(t.started_at));return e`<div class="item">
    ${y}${u(t.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${m("jobs","run",t.job_id)}>${t.label??t.function}</a>
        <span class="muted small">${g.filter(Boolean).join(" \xB7 ")}</span>
      </div>
      <div class="clip muted small">${o?c(a,o):t.error}</div>
      ${t.progress&&!t.finished_at?h(t.progress.done,t.progress.total):r}
    </div>
    <span class="roomy">${f(t.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${l(a,t.finished_at??t.started_at??t.created_at)}<br />${v}
    </div>
    ${s?d(i[s].icon,`${i[s].title} ${t.job_id}`,()=>$(n,s,t.job_id)):e`<span class="round roomy"></span>`}
  </div>`}export{J as a};
