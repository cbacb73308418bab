import{d as j,e as A}from"./shared-5.js";import{f as C}from"./shared-10.js";import{a as g}from"./shared-14.js";import{b as u,h as k}from"./shared-16.js";import{Ba as p,Na as c,Qa as d,Ta as n,Xa as $,f as w,fb as x,ga as h,ra as y}from"./shared-17.js";function P(e){return new $(e,["approvals"],async()=>(await c(e.hass,"approvals.list",{})).approvals)}function H(e,t){let{token:r,title:s,message:i,expires_at:l}=t,o=a=>c(e.hass,"approvals.answer",{token:r,approve:a}).then(()=>n(e,a?"Approved.":"Declined."),m=>n(e,d(m)));return p`<div class="item wrap">
    <span style="color: var(--warning-color)">${x(w)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${s&&p`<p><b>${s}</b></p>`}
      <p style="white-space: pre-wrap">${i}</p>
      <p class="muted small">
        ${t.function} · ${C(t.job_id)}${l&&` \xB7 until ${k(e.hass,l)}`}
      </p>
    </div>
    <div class="row" style="margin-inline-start: auto">
      <button class="danger" @click=${()=>o(!1)}>Decline</button>
      <button class="primary" @click=${()=>o(!0)}>Approve</button>
    </div>
  </div>`}var b={retry:{title:"Retry",done:"Retried",icon:h,states:A},cancel:{title:"Cancel",done:"Cancelled",icon:y,states:j}};function D(e){return["retry","cancel"].find(t=>b[t].states.includes(e))}function z(e){return e.waiting_for.some(({kind:r})=>r==="decision")?["retry","cancel"]:[D(e.state)??[]].flat()}function K(e,t,r,s="job"){let i=async()=>{await c(e.hass,`jobs.${t}`,{job_id:r}),n(e,`${b[t].done} ${r}.`)};if(t==="retry"){i().catch(o=>n(e,d(o)));return}let l=`Cancel ${s} ${r}?`;g(e,{title:l,body:p`<p>The jobs that it started are cancelled too.</p>`,confirm:"Cancel job",danger:!0,submit:i})}function Q(e,t,r,s){let{title:i,done:l}=b[t],o=`${i} ${u(e.hass,r,"job")}`;return g(e,{title:`${o}?`,body:p`<p>${t==="retry"?"Jobs that failed because of them run again too.":"The jobs that they started are cancelled too."}</p>`,confirm:o,danger:t==="cancel",async submit(){let a=[];do a.push(await c(e.hass,"jobs.bulk",{action:t,...s,...a.at(-1)?.next}));while(a.at(-1)?.next);let m=f=>u(e.hass,a.reduce((S,_)=>S+_[f],0),"job"),v=a.find(f=>f.reason)?.reason;n(e,`${l} ${m("changed")}.${v?` Left ${m("refused")}: ${v}`:""}`)}})}export{P as a,H as b,b as c,D as d,z as e,K as f,Q as g};
